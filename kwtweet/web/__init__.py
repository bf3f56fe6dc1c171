"""What all pages and API calls share: middleware, errors, limits, forms and style."""
