package io.github.mssqlcdc.kamelets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.apache.hc.core5.ssl.SSLContexts;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** TLS, a proxy and OAuth for the HTTP sink. */
class HttpConnectionTest extends KameletScenario {
    private static final String PASSWORD = "changeit";
    private static final String SINK = "kamelet:mssql-cdc-http-sink?retries=0";

    @TempDir
    static Path keys;

    /** One self-signed certificate serves the receiver, and the client too. */
    @BeforeAll
    static void makeCertificate() throws Exception {
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        assertThat(new ProcessBuilder(
                                keytool,
                                "-genkeypair",
                                "-alias",
                                "a",
                                "-keyalg",
                                "EC",
                                "-dname",
                                "CN=receiver",
                                "-ext",
                                "san=ip:127.0.0.1",
                                "-keystore",
                                keys + "/keys.p12",
                                "-storepass",
                                PASSWORD)
                        .start()
                        .waitFor())
                .isZero();
        byte[] certificate = keyStore().getCertificate("a").getEncoded();
        Files.writeString(
                keys.resolve("ca.pem"),
                "-----BEGIN CERTIFICATE-----\r\n" + Base64.getMimeEncoder().encodeToString(certificate)
                        + "\r\n-----END CERTIFICATE-----\r\n");
    }

    private static KeyStore keyStore() throws Exception {
        return KeyStore.getInstance(keys.resolve("keys.p12").toFile(), PASSWORD.toCharArray());
    }

    private static Receiver wantingACertificate() throws Exception {
        SSLContext tls = SSLContexts.custom()
                .loadKeyMaterial(keyStore(), PASSWORD.toCharArray())
                .loadTrustMaterial(keyStore(), null)
                .build();
        return new Receiver(new HttpsConfigurator(tls) {
            @Override
            public void configure(HttpsParameters parameters) {
                SSLParameters wanted = tls.getDefaultSSLParameters();
                wanted.setNeedClientAuth(true);
                parameters.setSSLParameters(wanted);
            }
        });
    }

    @ParameterizedTest
    @CsvSource({
        "127.0.0.1, true, true, 1",
        "127.0.0.1, false, true, 0",
        "127.0.0.1, true, false, 0",
        "localhost, true, true, 0"
    })
    void needsThePrivateCaTheClientCertificateAndTheRightHost(String host, boolean ca, boolean certificate, int taken)
            throws Exception {
        try (Receiver receiver = wantingACertificate()) {
            startSink(SINK + "&url=https://" + host + ":" + receiver.port()
                    + (ca ? "&caCertificate=" + keys.resolve("ca.pem") : "")
                    + (certificate ? "&keyStore=" + keys.resolve("keys.p12") + "&keyStore.password=" + PASSWORD : ""));

            Throwable failure = catchThrowable(() -> send(envelope("e1", "a", "null")));

            assertThat(receiver.requests).hasSize(taken);
            assertThat(failure == null).isEqualTo(taken == 1);
        }
    }

    @Test
    void aKeyStoreThatCannotBeOpenedFailsTheStart() {
        assertThat(refusal(() -> startSink(SINK + "&url=https://127.0.0.1:1&keyStore=" + keys.resolve("keys.p12")
                        + "&keyStore.password=hunter2")))
                .contains("property keyStore")
                .doesNotContain("hunter2");
    }

    @Test
    void goesThroughAProxyThatWantsALogin() throws Exception {
        try (Receiver proxy = new Receiver();
                Receiver target = new Receiver()) {
            proxy.script.add(407);
            proxy.answerHeaders.put("Proxy-Authenticate", "Basic realm=\"office\"");
            String url = "http://127.0.0.1:" + target.port() + "/in";
            startSink(SINK + "&url=" + url + "&proxyHost=127.0.0.1&proxyPort=" + proxy.port()
                    + "&proxyAuthUsername=cdc&proxyAuthPassword=RAW(env:SHOP_PASSWORD)");

            send(envelope("e1", "a", "null"));

            assertThat(target.requests).isEmpty();
            assertThat(proxy.requests.get(1).uri()).isEqualTo(url);
            assertThat(proxy.requests.get(1).headers().getFirst("Proxy-Authorization"))
                    .isEqualTo("Basic "
                            + Base64.getEncoder()
                                    .encodeToString(("cdc:" + System.getenv("SHOP_PASSWORD"))
                                            .getBytes(StandardCharsets.UTF_8)));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {204, 400})
    void aProxysAnswerToConnectIsNotTheReceivers(int status) throws Exception {
        try (ServerSocket proxy = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Receiver target = new Receiver()) {
            CompletableFuture<Void> answered = CompletableFuture.runAsync(() -> {
                try (Socket call = proxy.accept()) {
                    call.getInputStream().read(new byte[4096]);
                    call.getOutputStream()
                            .write(("HTTP/1.1 " + status + " Hm\r\nContent-Length: 0\r\n\r\n")
                                    .getBytes(StandardCharsets.UTF_8));
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
            startSink(SINK + "&url=https://127.0.0.1:" + target.port() + "&proxyHost=127.0.0.1&proxyPort="
                    + proxy.getLocalPort());

            assertThatThrownBy(() -> send(envelope("e1", "a", "null"))).cause().isInstanceOf(IOException.class);
            answered.join();
        }
    }

    @Test
    void fetchesAnOAuthToken() throws Exception {
        try (Receiver tokens = new Receiver();
                Receiver target = new Receiver()) {
            tokens.otherwise = 200;
            tokens.answerBody = "{\"access_token\":\"fresh\"}";
            startSink(SINK + "&url=http://127.0.0.1:" + target.port()
                    + "&oauth2Scope=RAW(read write)&oauth2ClientId=cdc&oauth2.clientSecret=s&oauth2TokenEndpoint=http://127.0.0.1:"
                    + tokens.port());

            send(envelope("e1", "a", "null"));

            assertThat(target.requests.get(0).headers().get("Authorization")).containsExactly("Bearer fresh");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "proxyHost=127.0.0.1, proxyPort",
        "oauth2ClientId=cdc, oauth2.clientSecret",
        "keyStore.password=x, keyStore"
    })
    void halfOfASettingIsRefused(String given, String missing) {
        assertThat(refusal(() -> startSink(SINK + "&url=http://127.0.0.1:1&" + given)))
                .contains("needs " + missing);
    }
}
