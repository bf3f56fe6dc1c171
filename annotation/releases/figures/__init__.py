"""Tables and charts of a data set, as in section 4.4 of the KWTweet thesis. No Django."""
