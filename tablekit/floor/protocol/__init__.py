"""Talking to a broker: its address, the connection, the topics and their messages."""
