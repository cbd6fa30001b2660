"""Running a campaign through Prolific's API.

An owner asks for an order, the worker prices it, the owner confirms that amount, and the worker
sends it. Only connecting calls Prolific from a request.
"""
