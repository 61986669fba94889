import random
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from branches import genes, ledger, schema

LEDGER = "[...document.querySelectorAll('#ledger tbody tr')].map(r => [...r.cells].map(c => c.textContent))"


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(browser):
    """Open a page from disk. The test fails if it logs, throws or fetches anything."""
    trouble = []

    def visit(path, **settings):
        page, address = browser.new_page(**settings), Path(path).resolve().as_uri()
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(str(error)))
        page.on("request", lambda request: request.url == address or trouble.append(request.url))
        page.goto(address)
        return page

    yield visit
    assert trouble == []


def test_the_page_ledger_is_the_oracles(run, visit):
    run("ledger --schedule global --out L")
    page = visit("L/ledger.html")
    axis = genes.catnip10()
    truth = ledger.build(axis, random.Random(0).sample(list(genes.all_subsets(axis)), 150))
    shown = page.evaluate(
        f"""subsets => subsets.map(names => {{
            document.getElementById('restore').click();
            for (const name of names)
                document.querySelector(`[aria-label=${{name}}]`).dispatchEvent(new Event('click'));
            return {LEDGER};
        }})""",
        [truth.tips(row, retained=False) for row in range(150)],
    )
    for row, table in enumerate(shown):
        assert [cells[1] for cells in table] == [schema.STATES[state] for state in truth.states[row]]
        lengths = [float(cells[2].replace("NA", "nan")) for cells in table]
        assert lengths == pytest.approx(truth.values[row].tolist(), rel=1e-6, nan_ok=True)
        fused = dict(cells[3].split(" = ") for cells in table if cells[3])
        due = {axis.spell_members(c.members): c.length for c in truth.composites if c.gene == row}
        assert {members: float(length) for members, length in fused.items()} == pytest.approx(due, rel=1e-6)


def test_keyboard_and_marks_on_a_narrow_dark_screen(run, visit, declare):
    run("ledger --schedule global --out L")
    truth = Path("L/primitive.tsv").read_text()
    Path("layer.tsv").write_text(truth.replace("step1\tB17\tNA_fuse\tNA", "step1\tB17\tobserved\t0.876306"))
    declare(primitive="exposed")
    run("score --ledger L --input layer.tsv --exposure exposure.tsv --out S")
    page = visit("S/report.html", color_scheme="dark", viewport={"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(18, 22, 28)"
    assert page.locator("#cells .mismatch").all_text_contents() == [
        "✗ 0.876306misfiled compositedue: NA_fuse"
    ]
    assert page.locator("#tree text.mismatch").text_content() == "✗ B17"
    assert [page.locator(f"#tree .edge.{state}").count() for state in schema.STATES] == [14, 2, 1]

    for key in ["Tab", "Tab", "Enter", "Tab", "Tab", "Tab", "Space"]:
        page.keyboard.press(key)
    assert page.get_by_role("checkbox", checked=False).get_attribute("aria-label") == "t1"
    assert page.locator("#tree text.mismatch").count() == 0
    page.get_by_role("button", name="B13 N_13").press("Enter")
    assert page.get_by_role("status").text_content().endswith("B13 N_13 fuses with B14 N_12.")
    page.get_by_role("button", name="main_step7").press("Enter")
    page.get_by_role("checkbox", name="t2").press("Space")
    assert page.get_by_role("status").text_content() == "Three tips must remain."


def test_names_stay_text(run, visit):
    name = '</script><b id="x">{{7*7}}&amp;'
    Path("ref.nwk").write_text(f"(('{name}',b),c,d);")
    Path("genes.nwk").write_text(f"'{name}'('{name}',b,c);\n'{name}2'(b,c);")
    run("ledger --reference ref.nwk --genes genes.nwk --skip-bad-genes --out L")
    page = visit("L/ledger.html")
    assert page.locator("#x").count() == 0
    assert page.get_by_role("checkbox").first.text_content() == f"☑ {name}"
    assert page.locator("#cells tbody button").text_content() == name
