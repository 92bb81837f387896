"""The public data sets that `kotok fetch` downloads for `kotok compare`."""
