"""Tables and charts of a data set, as in section 4.4 of Farinha (2018). No Django."""
