"""The branch audit: is each value filed under the branch that it belongs to?"""
