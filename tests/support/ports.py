import socket


def free_port():
    """For a server whose address must be known before it starts."""
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]
