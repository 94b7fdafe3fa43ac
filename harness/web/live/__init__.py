"""The table in a browser. To the referee each person is a bot at an address, which this package serves."""
