"""Reading an invoice from the words on its pages, with no template: labels, position and arithmetic decide."""
