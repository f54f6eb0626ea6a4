"""The kinds of decision of this part."""
