DETAILS = "details"


def site(board, folder):
    return []
