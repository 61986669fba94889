"""The HTML dashboard, opened from disk in headless Chromium."""

import json
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from rendered import DRIFT, REVIEWED, no_output, render, row, saved

HOSTILE = "=</script><img src=x onerror=alert(1)><a href='https://example.invalid'>|</a>"
VIEWS = ("matrix", "findings", "speed", "scaling", "changes", "about")

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    times = {"core": 1, "binding": 2, "oracle": 4}
    about = json.dumps({"summary": HOSTILE})
    rows = [
        *(row(name, ms * n / 100, n=n) for name, ms in times.items() for n in (100, 200)),
        *(row(name, ms, HOSTILE, n, method_json=about) for name, ms in times.items() for n in (10, 20)),
        no_output(HOSTILE, "error", HOSTILE, "failed", algorithm=HOSTILE, n=10),
        row("core", algorithm="known", **DRIFT, **REVIEWED),
        row("core", algorithm="broken", threads=2, **DRIFT),
        row("core", algorithm="loose", evidence_strength="qualitative"),
        # Enough for several pages, and for details in a second file.
        *(row("core", algorithm="wide", n=n, dataset="many", note=f"note {n}") for n in range(3, 2103)),
    ]
    old = saved(
        folder / "old.csv", [*rows[:13], row("core", algorithm="broken", threads=2), *rows[15:], rows[13]]
    )
    render(folder, rows, "--html", folder / "html", "--baseline", old)
    return (folder / "html" / "index.html").as_uri()


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser, index):
    """Every test also checks that nothing was logged, thrown or fetched."""
    page, trouble = browser.new_page(), []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.on("dialog", trouble.append)
    folder = index.removesuffix("index.html")
    page.on("request", lambda request: request.url.startswith(folder) or trouble.append(request.url))
    page.goto(index)
    yield page
    page.close()
    assert not trouble


def test_filters_narrow_the_matrix_and_live_in_the_url(page):
    cells = page.locator("#matrix .chip")
    page.check("#failures")
    expect(cells).to_have_count(3)
    page.select_option("#threads", "1")
    page.fill("#q", "DRIFT")
    expect(cells).to_have_text(["▼1 msdrift, reviewed"])
    page.reload()
    expect(cells).to_have_count(1)
    expect(page.locator("#q")).to_have_value("DRIFT")
    expect(page.locator("#failures")).to_be_checked()
    page.go_back()
    expect(cells).to_have_count(3)
    page.click("#clear")
    page.click("#tiles .qualitative")
    expect(cells).to_have_text(["≈1 msexact (qualitative)"])


def test_states_differ_by_more_than_colour(page):
    glyphs = page.locator("#tiles .glyph").all_inner_texts()
    assert len(set(glyphs)) == len(glyphs) == 6


def test_the_detail_has_both_gates_and_survives_a_reload(page):
    assert page.evaluate("typeof Plotly") == "undefined"
    page.click("#matrix .reviewed")
    page.reload()
    for part in (
        *("Gate 1", "comparator", "relative RMSE 2e-2, beyond the tolerance of 1e-8", "It divides by n - 1."),
        *("paritybench run --algorithms known --sizes 100x5 --only core", "5 samples", "1.2.3"),
    ):
        expect(page.locator("#detail")).to_contain_text(part)
    expect(page.locator("#detail .barlayer .point")).to_have_count(3 + 5)
    page.click("#close")
    expect(page.locator("#detail")).to_be_hidden()
    page.wait_for_function("!location.hash.includes('row=')")


def test_the_last_page_opens_the_right_row(page, index):
    page.goto(f"{index}#dataset=many&page=41")
    page.click("#next")
    page.locator("#matrix .chip").last.click()
    expect(page.locator("#detail")).to_contain_text("note 2102")


def test_the_keyboard_is_enough(page):
    page.keyboard.press("/")
    page.keyboard.type("mean 00x5")
    page.focus("#clear")
    for key in ("Tab", "ArrowRight", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#detail-title")).to_have_text("mean · binding200x5, 1 thread")
    page.keyboard.press("Escape")
    expect(page.get_by_label("mean, 200x5, 1 thread, binding")).to_be_focused()


def test_speed_scaling_and_changes(page):
    page.select_option("#method", "mean")
    page.click("#tab-speed")
    expect(page.locator("tbody b")).to_have_text(["4× faster"])
    page.select_option("#backend", "binding")
    expect(page.locator("tbody b")).to_have_text(["2× faster"])
    page.select_option("#backend", "")
    page.click("#tab-scaling")
    expect(page.locator(".legendtext")).to_have_text(["core", "binding", "oracle"])
    assert page.evaluate("document.querySelector('.plot').data.map((each) => each.y)") == [
        [1, 2],
        [2, 4],
        [4, 8],
    ]
    page.click("#clear")
    page.click("#tab-changes")
    expect(page.locator("tbody tr")).to_contain_text(["newly failingbroken"])


def test_every_view_keeps_text_as_text_and_fits_a_narrow_dark_screen(page):
    page.set_viewport_size({"width": 360, "height": 700})
    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.emulate_media(color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") != light
    for view in VIEWS:
        page.click(f"#tab-{view}")
        expect(page.locator(f"#tab-{view}")).to_have_attribute("aria-current", "page")
        expect(page.locator(".plot:not(:has(.main-svg))")).to_have_count(0)
        assert view == "changes" or HOSTILE in page.text_content("#view")
        assert page.locator("#view :is(img, a, script)").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.click("#tab-matrix")
    page.click("#matrix .error")
    expect(page.locator("#detail .reason")).to_have_text(HOSTILE)
