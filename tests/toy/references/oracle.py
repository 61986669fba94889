def means(data, factor):
    return {"means": [factor * sum(column) / len(column) for column in data.X.T.tolist()]}


def one_percent(data, factor):
    return means(data, 1.01 * factor)
