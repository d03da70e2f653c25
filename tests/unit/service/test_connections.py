"""Which certificates and proxies each outgoing HTTP client uses."""

import ipaddress
import ssl
from contextlib import aclosing, asynccontextmanager, suppress
from datetime import UTC, datetime, timedelta

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from frontdesk_gateway.pushes.post import open_session, post
from frontdesk_hospital.readers import open_reader
from frontdesk_hospital.reads import HospitalUnavailable
from frontdesk_llm.calls import ModelFailed, Request
from frontdesk_llm.fastgpt import FastGpt
from frontdesk_llm.openai_compatible import OpenAICompatible
from frontdesk_service.settings import CA_FILE, ConfigurationError, KafkaSettings
from frontdesk_service.tenants import Engine, Hospital
from frontdesk_service.tls import trusted

KEY = "k" * 32
CLIENTS = ("http", "fhir", "fastgpt", "openai", "push")
PEM = serialization.Encoding.PEM


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    monkeypatch.setenv("FRONTDESK_HOSPITAL_READ_KEY", KEY)
    for name in (CA_FILE, "http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


def a_certificate(folder, address="127.0.0.1"):
    """A server's context, and the file of the CA that signed its certificate."""
    keys = {name: ec.generate_private_key(ec.SECP256R1()) for name in ("ca", "server")}
    now = datetime.now(UTC)

    def issue(name, *extensions):
        builder = x509.CertificateBuilder(
            x509.Name.from_rfc4514_string("CN=ca"),
            x509.Name.from_rfc4514_string(f"CN={name}"),
            keys[name].public_key(),
            x509.random_serial_number(),
            now - timedelta(1),
            now + timedelta(1),
        )
        for extension in (
            *extensions,
            x509.SubjectKeyIdentifier.from_public_key(keys[name].public_key()),
            x509.AuthorityKeyIdentifier.from_issuer_public_key(keys["ca"].public_key()),
        ):
            builder = builder.add_extension(extension, isinstance(extension, x509.BasicConstraints))
        return builder.sign(keys["ca"], hashes.SHA256()).public_bytes(PEM)

    signs_certificates = x509.KeyUsage(*[False] * 5, True, *[False] * 3)
    names = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address(address))])
    key = keys["server"].private_bytes(
        PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    (folder / "ca.pem").write_bytes(issue("ca", x509.BasicConstraints(True, 0), signs_certificates))
    (folder / "server.pem").write_bytes(issue("server", names) + key)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "server.pem")
    return context, str(folder / "ca.pem")


@asynccontextmanager
async def listening(context=None):
    async def refuse(request):
        server.reached = True
        return web.Response(status=500)

    server = RawTestServer(refuse)
    await server.start_server(ssl=context)
    server.reached, server.url = False, str(server.make_url(""))
    try:
        yield server
    finally:
        await server.close()


async def call(client, url):
    if client == "push":
        async with open_session() as session:
            await post(session, url, b"{}", key_id="demo/local", key=KEY)
    elif client in ("http", "fhir"):
        reader = open_reader(Hospital(adapter=client, url=url), UTC)
        with suppress(HospitalUnavailable):
            await reader.directory()
        await reader.close()
    else:
        kind = FastGpt if client == "fastgpt" else OpenAICompatible
        async with aclosing(kind(Engine(kind=client, url=url, model="m"), KEY)) as model:
            with suppress(ModelFailed):
                await anext(model.stream(Request("", [])))


@pytest.mark.parametrize("client", CLIENTS)
async def test_a_server_of_the_hospitals_ca_is_reached_once_that_is_named(
    client, tmp_path, monkeypatch
):
    context, authority = a_certificate(tmp_path)
    async with listening(context) as server:
        await call(client, server.url)
        assert not server.reached

        monkeypatch.setenv(CA_FILE, authority)
        await call(client, server.url)
        assert server.reached


async def test_its_certificate_for_another_host_is_still_refused(tmp_path, monkeypatch):
    context, authority = a_certificate(tmp_path, "127.0.0.2")
    monkeypatch.setenv(CA_FILE, authority)
    async with listening(context) as server:
        await call("http", server.url)

    assert not server.reached


def test_it_is_added_to_the_systems_cas_and_serves_for_kafka_too(tmp_path, monkeypatch):
    authority = a_certificate(tmp_path)[1]
    monkeypatch.setenv(CA_FILE, authority)
    kafka = KafkaSettings(kafka="kafka:9093", kafka_tls=True).kafka_options()["ssl_context"]

    assert len(trusted().get_ca_certs()) == len(ssl.create_default_context().get_ca_certs()) + 1
    assert [each["subject"] for each in kafka.get_ca_certs()] == [((("commonName", "ca"),),)]


@pytest.mark.parametrize("content", [None, "not a certificate"])
def test_an_unusable_file_is_named(content, tmp_path, monkeypatch):
    if content:
        (tmp_path / "ca.pem").write_text(content)
    monkeypatch.setenv(CA_FILE, str(tmp_path / "ca.pem"))

    with pytest.raises(ConfigurationError, match=CA_FILE):
        trusted()


@pytest.mark.parametrize("client", CLIENTS)
async def test_only_the_openai_engine_goes_through_a_proxy(client, monkeypatch):
    async with listening() as server, listening() as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        await call(client, server.url)

    assert (proxy.reached, server.reached) == (client == "openai", client != "openai")
