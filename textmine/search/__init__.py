"""From words and phrases to the sentences that hold them."""
