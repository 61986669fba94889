"""Questions put to a run: can its gates fail, why did a row fail, what changed, what may be claimed."""
