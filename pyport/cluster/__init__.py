"""R's cluster package: silhouettes."""
