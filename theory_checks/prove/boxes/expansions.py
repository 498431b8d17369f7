def sign_beside(claim, point, side):
    return None
