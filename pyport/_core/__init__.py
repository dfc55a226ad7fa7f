"""What every port stands on. Nothing here is public, and nothing here imports a port."""
