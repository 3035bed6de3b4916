"""The methods of the builtin types, which _native.extend copies onto them."""
