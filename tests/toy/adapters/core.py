def bind(call):
    factor = call.params["factor"] * (1.01 if call.method == "both_skewed" else 1)
    return lambda: {"means": factor * call.data.X.mean(axis=0)}
