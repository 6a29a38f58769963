import logging
import math
import socket
import ssl
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from paho.mqtt.client import Client, MQTTMessage, MQTTMessageInfo
from paho.mqtt.enums import CallbackAPIVersion, MQTTErrorCode, MQTTProtocolVersion
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties
from paho.mqtt.reasoncodes import ReasonCode

from tablekit.floor.protocol.messages import MOST_PACKET_BYTES
from tablekit.floor.protocol.topics import OFFLINE, ONLINE
from tablekit.runtime.broker_url import Broker
from tablekit.ui.language import ENGLISH
from tablekit.ui.message import Words, msg

KEEP_ALIVE_S = 15
_FIRST_RETRY_S, _LONGEST_RETRY_S = 0.25, 5.0
_CLOSING_S = 1.0
_MOST_QUEUED = 2000
_HEAD_BYTES = 16
_NO_CHECK_TIME = 0x200000  # OpenSSL's flag, which Python does not name
_DROPS_LOGGED_A_MINUTE = 20
_BAD_LOGIN = ("Bad user name or password", "Not authorized")
_log = logging.getLogger(__name__)


class Connection:
    """Stays connected to a broker, on a thread of its own. Only `close` ever waits, and for two seconds at most.

    Each attempt has a new client, so that nothing stale is sent after a gap. `on_connect` and `on_message` are called
    on the connection's thread. A ValueError from `on_message` drops that message, and is logged. `elsewhere` gives
    other addresses to try, if the broker cannot be reached.
    """

    def __init__(
        self,
        broker: Broker,
        client_id: str,
        status_topic: str | None = None,
        subscriptions: Sequence[str] = (),
        on_connect: Callable[[], None] = lambda: None,
        on_message: Callable[[str, bytes, bool], None] = lambda topic, payload, is_retained: None,
        elsewhere: Callable[[Broker], Sequence[Broker]] | None = None,
    ) -> None:
        self.fault: Words | None = None
        self.broker, self._client_id, self._elsewhere = broker, client_id, elsewhere
        self._most_bytes = math.inf  # in a packet, as the broker has said
        self._status_topic, self._subscriptions = status_topic, subscriptions
        self._on_connect, self._on_message = on_connect, on_message
        self._client: Client | None = None  # while it is connected
        self._refusal: Words | None = None  # of this attempt
        self._retry_s = _FIRST_RETRY_S
        self._dropped_s: deque[float] = deque(maxlen=_DROPS_LOGGED_A_MINUTE)
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="mqtt", daemon=True)

    @property
    def is_connected(self) -> bool:
        return self._client is not None

    def start(self) -> None:
        self._thread.start()

    def publish(self, topic: str, payload: bytes, retain: bool = False) -> MQTTMessageInfo | None:
        """None if the broker is away or too far behind, or would refuse so large a message."""
        if len(topic) + len(payload) + _HEAD_BYTES > self._most_bytes:
            self._report(
                msg("The broker takes no message over {most} bytes. Raise its limit.", most=int(self._most_bytes))
            )
            return None
        sent = client.publish(topic, payload, qos=1, retain=retain) if (client := self._client) else None
        return sent if sent is not None and sent.rc == MQTTErrorCode.MQTT_ERR_SUCCESS else None

    def close(self) -> None:
        if self._status_topic and (sent := self.publish(self._status_topic, OFFLINE, retain=True)):
            with suppress(RuntimeError):
                sent.wait_for_publish(_CLOSING_S)
        self._closing.set()
        if client := self._client:
            client.disconnect(ReasonCode(PacketTypes.DISCONNECT, "Disconnect with will message"))
            self._thread.join(_CLOSING_S)

    def _run(self) -> None:
        while not self._closing.is_set():
            fault = self._attempt(self.broker)
            if not self._closing.is_set():
                self._report(fault)
            if self._elsewhere and self._retry_s > _FIRST_RETRY_S and not self._refusal:
                for other in self._elsewhere(self.broker):
                    self._attempt(other)
            self._closing.wait(self._retry_s)
            self._retry_s = min(2 * self._retry_s, _LONGEST_RETRY_S)

    def _attempt(self, broker: Broker) -> Words:
        """Lasts as long as the connection does, and returns why it ended."""
        self._refusal = None
        wishes = Properties(PacketTypes.CONNECT)  # type: ignore[no-untyped-call]
        wishes.MaximumPacketSize = MOST_PACKET_BYTES
        client = self._new_client(broker)
        try:
            client.connect(broker.host, broker.port, KEEP_ALIVE_S, properties=wishes)
            while not self._closing.is_set() and client.loop() == MQTTErrorCode.MQTT_ERR_SUCCESS:
                pass
            if self._client:
                return msg("The connection to the broker at {address} was lost.", address=broker.address)
            return self._refusal or _not_mqtt(broker)
        except OSError as error:
            return _unreachable(broker, error)
        except Exception:
            # paho raises all sorts of things when what answers is not a broker.
            _log.log(logging.ERROR if self._client else logging.DEBUG, "The MQTT client failed.", exc_info=True)
            return _not_mqtt(broker)
        finally:
            self._client = None
            if opened := client.socket():
                opened.close()

    def _new_client(self, broker: Broker) -> Client:
        client = Client(
            CallbackAPIVersion.VERSION2, self._client_id, userdata=broker, protocol=MQTTProtocolVersion.MQTTv5
        )
        client.max_queued_messages_set(_MOST_QUEUED)
        if broker.user:
            client.username_pw_set(broker.user, broker.password or None)
        if broker.uses_tls:
            client.tls_set_context(_trusting(broker))
        if self._status_topic:
            client.will_set(self._status_topic, OFFLINE, qos=1, retain=True)
        client.on_connect, client.on_message, client.on_publish = self._connected, self._received, self._published
        # With this set, paho leaves all writing to the thread that runs its loop.
        client.on_socket_register_write = lambda *_: None
        return client

    def _connected(self, client: Client, broker: Broker, _flags: Any, reason: ReasonCode, properties: Any) -> None:
        if reason.is_failure:
            self._refusal = _refused(broker, reason)
            return
        self.broker, self._most_bytes = broker, getattr(properties, "MaximumPacketSize", math.inf)
        if self._subscriptions:
            client.subscribe([(each, 0) for each in self._subscriptions])
        self._client, self._retry_s, self.fault = client, _FIRST_RETRY_S, None
        if self._status_topic:
            self.publish(self._status_topic, ONLINE, retain=True)
        self._on_connect()

    def _published(self, _client: Client, _data: Any, _id: int, reason: ReasonCode, _properties: Any) -> None:
        if reason.is_failure:
            words = msg("The broker does not let this login publish its topics ({cause}).", cause=str(reason))
            self._report(words)

    def _received(self, _client: Client, _data: Any, message: MQTTMessage) -> None:
        try:
            self._on_message(message.topic, bytes(message.payload), bool(message.retain))
        except ValueError as error:
            now_s, times_s = time.monotonic(), self._dropped_s
            if len(times_s) < _DROPS_LOGGED_A_MINUTE or now_s - times_s[0] > 60:
                times_s.append(now_s)
                _log.warning("A message on %.120r was dropped: %.200s.", message.topic, error)

    def _report(self, fault: Words) -> None:
        if fault != self.fault:
            _log.warning("%s", ENGLISH.say(fault))
        self.fault = fault


def _trusting(broker: Broker) -> ssl.SSLContext:
    context = ssl.create_default_context(cadata=broker.certificate or None)
    # From Python 3.13 on, it would refuse an authority that was made as Mosquitto's manual says.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    if broker.certificate:
        # That one certificate is proof enough, wherever the floor has moved and whatever this clock says.
        context.check_hostname = False
        context.verify_flags |= _NO_CHECK_TIME
    return context


def _refused(broker: Broker, reason: ReasonCode) -> Words:
    if str(reason) not in _BAD_LOGIN:
        return msg("The broker at {address} refused to connect ({cause}).", address=broker.address, cause=str(reason))
    if broker.certificate:
        return msg("The floor no longer knows this table. Choose “Join the café” in the staff menu.")
    if broker.user:
        return msg("The broker at {address} refused the user or the password.", address=broker.address)
    return msg("The broker at {address} needs a user and a password.", address=broker.address)


def _not_mqtt(broker: Broker) -> Words:
    return msg(
        "{address} does not answer as a broker would. Check the port, and whether it needs mqtt:// or mqtts://.",
        address=broker.address,
    )


def _unreachable(broker: Broker, error: OSError) -> Words:
    if isinstance(error, socket.gaierror):
        return msg("The broker's host, {host}, cannot be found.", host=broker.host)
    if isinstance(error, ssl.SSLCertVerificationError):
        return msg("The broker's certificate is not trusted ({cause}).", cause=error.verify_message.rstrip("."))
    if isinstance(error, ssl.SSLError | ConnectionResetError):
        return _not_mqtt(broker)
    return msg("No broker answers at {address}.", address=broker.address)
