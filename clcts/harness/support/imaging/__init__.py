"""Images beside their models, for every suite that has image tests."""
