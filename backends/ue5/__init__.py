"""The Unreal Engine 5 domain."""
