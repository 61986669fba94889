"""A script: print the method manifest, in JSON, of the libn4m file that is its argument."""

import ctypes
import sys

if __name__ == "__main__":
    write_manifest = ctypes.CDLL(sys.argv[1]).n4m_method_manifest_json
    size = ctypes.c_size_t()
    write_manifest(None, size, ctypes.byref(size))
    text = ctypes.create_string_buffer(size.value)
    if status := write_manifest(text, size, ctypes.byref(size)):
        sys.exit(f"n4m_method_manifest_json returned status {status}")
    sys.stdout.buffer.write(text.value)
