"""Models of image formats, shapes and sampling."""
