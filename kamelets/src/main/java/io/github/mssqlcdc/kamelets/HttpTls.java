package io.github.mssqlcdc.kamelets;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import javax.net.ssl.SSLContext;
import org.apache.camel.CamelContext;
import org.apache.camel.support.jsse.SSLContextParameters;
import org.apache.hc.core5.ssl.SSLContextBuilder;
import org.apache.hc.core5.ssl.SSLContexts;

/** The sink's private CA and client certificate. Without them, TLS is as the JVM has it. */
public final class HttpTls extends SSLContextParameters {
    private final SSLContext tls;

    /** Reads the files, so that a wrong one fails the start. */
    public HttpTls(KameletProperties properties) throws GeneralSecurityException {
        Options options = properties.read();
        options.requireFor("keyStore", "keyStore.password");
        SSLContextBuilder builder = SSLContexts.custom();
        options.ifGiven("caCertificate", file -> trust(builder, Path.of(file)));
        options.ifGiven(
                "keyStore",
                file -> identify(
                        builder,
                        Path.of(file),
                        options.text("keyStore.password", "").toCharArray()));
        tls = options.optional("caCertificate") == null && options.optional("keyStore") == null
                ? SSLContext.getDefault()
                : builder.build();
    }

    private static void trust(SSLContextBuilder builder, Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
            trusted.load(null, null);
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(in)) {
                trusted.setCertificateEntry("ca" + trusted.size(), certificate);
            }
            builder.loadTrustMaterial(trusted, null);
        } catch (IOException | GeneralSecurityException e) {
            throw Options.invalid(
                    "caCertificate",
                    "must name a file of PEM certificates (" + e.getClass().getSimpleName() + ")");
        }
    }

    private static void identify(SSLContextBuilder builder, Path file, char[] password) {
        try {
            builder.loadKeyMaterial(file.toFile(), password, password);
        } catch (IOException | GeneralSecurityException e) {
            throw Options.invalid(
                    "keyStore",
                    "must name a PKCS #12 file that keyStore.password opens ("
                            + e.getClass().getSimpleName() + ")");
        }
    }

    @Override
    public SSLContext createSSLContext(CamelContext context) {
        return tls;
    }
}
