package io.github.mssqlcdc.kamelets;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.component.http.HttpClientConfigurer;
import org.apache.camel.component.http.HttpEndpoint;
import org.apache.hc.client5.http.classic.ExecChain;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.auth.CredentialsProviderBuilder;
import org.apache.hc.client5.http.impl.classic.HttpClientBuilder;
import org.apache.hc.core5.concurrent.Cancellable;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.jspecify.annotations.Nullable;

/** Gives camel-http the sink's properties, which cannot stand in a URI: they may be secret, or come from the environment. */
public final class HttpSettings implements HttpClientConfigurer {
    private static final int HOUR_MILLIS = 3_600_000;

    /** As in camel-http, but for the dot, without which Camel would print the secret in its start-up summary. */
    private static final List<String> OAUTH = List.of("oauth2ClientId", "oauth2.clientSecret", "oauth2TokenEndpoint");

    private static final String SENT = "mssql-cdc-sent";

    private final String url;
    private final @Nullable String token;
    private final int connectTimeout;
    private final int requestTimeout;
    private final @Nullable HttpClientConfigurer proxy;
    private final @Nullable HttpClientConfigurer oauth;

    /** Checks the properties. No error from here quotes one. */
    public HttpSettings(KameletProperties properties) {
        Options options = properties.read();
        url = url(options.text("url").strip());
        token = token(options);
        connectTimeout = options.number("connectTimeout", 1, HOUR_MILLIS);
        requestTimeout = options.number("requestTimeout", 1, HOUR_MILLIS);
        proxy = proxy(options);
        oauth = oauth(options, URI.create(url), properties.getCamelContext());
    }

    private static String url(String text) {
        URI uri;
        try {
            uri = new URI(text);
        } catch (URISyntaxException e) {
            throw Options.invalid("url", "must be an http or https URL");
        }
        if (uri.getHost() == null || !String.valueOf(uri.getScheme()).matches("(?i)https?")) {
            throw Options.invalid("url", "must be an http or https URL");
        }
        if (uri.getRawUserInfo() != null) {
            throw Options.invalid("url", "cannot hold a login. Use accessToken");
        }
        return uri.toASCIIString();
    }

    /** A Secret made from a file often ends in a line break. */
    private static @Nullable String token(Options options) {
        String token = options.optional("accessToken");
        if (token != null && !token.strip().matches("[!-~]+")) {
            throw Options.invalid("accessToken", "must be printable ASCII without spaces");
        }
        return token == null ? null : token.strip();
    }

    private static @Nullable HttpClientConfigurer proxy(Options options) {
        options.requireTogether("proxyHost", "proxyPort");
        options.requireTogether("proxyAuthUsername", "proxyAuthPassword");
        options.requireFor("proxyHost", "proxyAuthUsername");
        if (options.optional("proxyHost") == null) {
            return null;
        }
        HttpHost host = new HttpHost(options.text("proxyHost").strip(), options.port("proxyPort"));
        CredentialsProviderBuilder login = CredentialsProviderBuilder.create();
        options.ifGiven(
                "proxyAuthUsername",
                user -> login.add(host, user, options.text("proxyAuthPassword").toCharArray()));
        return client -> client.setProxy(host).setDefaultCredentialsProvider(login.build());
    }

    /** Its constructor differs between Camel's versions. So an endpoint of camel-http makes it, and is dropped. */
    private static @Nullable HttpClientConfigurer oauth(Options options, URI receiver, CamelContext context) {
        options.requireTogether("oauth2ClientId", "oauth2.clientSecret", "oauth2TokenEndpoint");
        options.requireFor("oauth2ClientId", "oauth2Scope");
        if (options.optional("oauth2ClientId") == null) {
            return null;
        }
        if (options.optional("accessToken") != null) {
            throw Options.invalid("accessToken", "cannot be combined with OAuth");
        }
        Map<String, Object> parameters = new HashMap<>(Map.of("oauth2CacheTokens", "true"));
        OAUTH.forEach(name -> options.ifGiven(name, value -> parameters.put(name.replace(".c", "C"), value)));
        // camel-http does not encode it.
        options.ifGiven(
                "oauth2Scope",
                scope -> parameters.put("oauth2Scope", scope.strip().replaceAll("\\s+", "+")));
        try {
            // Camel 4.22 sends the token only to that endpoint's own scheme, host and port.
            String scheme = receiver.getScheme().toLowerCase(Locale.ROOT);
            return ((HttpEndpoint) context.getComponent(scheme)
                            .createEndpoint(scheme + "://" + receiver.getRawAuthority(), parameters))
                    .getHttpClientConfigurer();
        } catch (Exception e) {
            throw new IllegalArgumentException(
                    "camel-http does not take the Kamelet's oauth2 properties. No oauth2 property may hold {{, or start with #.");
        }
    }

    /** {@return where to POST} */
    public String url() {
        return url;
    }

    @Override
    @SuppressWarnings("deprecation") // Its successor is a setting of the connection pool, which is Camel's.
    public void configureHttpClient(HttpClientBuilder client) {
        // A redirect would turn the POST into a GET, whose 200 would lose the change.
        client.disableRedirectHandling()
                .disableAutomaticRetries()
                .disableCookieManagement()
                .setDefaultRequestConfig(RequestConfig.custom()
                        .setConnectTimeout(connectTimeout, TimeUnit.MILLISECONDS)
                        .setResponseTimeout(requestTimeout, TimeUnit.MILLISECONDS)
                        .build());
        Stream.of(proxy, oauth).filter(Objects::nonNull).forEach(more -> more.configureHttpClient(client));
        client.addExecInterceptorFirst("mssql-cdc", this::post)
                .addExecInterceptorLast(SENT, (request, scope, chain) -> {
                    scope.clientContext.setAttribute(SENT, true);
                    return chain.proceed(request, scope);
                });
    }

    /** The client's own time-outs are for each packet, so an answer that trickles would never end. */
    @SuppressWarnings("FutureReturnValueIgnored") // Cancelling throws nothing.
    private ClassicHttpResponse post(ClassicHttpRequest request, ExecChain.Scope scope, ExecChain chain)
            throws IOException, HttpException {
        if (token != null) {
            // After a proxy's challenge, the client goes back to the original's headers.
            List.of(request, scope.originalRequest).forEach(one -> one.setHeader("Authorization", "Bearer " + token));
        }
        CompletableFuture<Boolean> answered = new CompletableFuture<>();
        answered.orTimeout(requestTimeout, TimeUnit.MILLISECONDS)
                .exceptionally(late -> ((Cancellable) scope.originalRequest).cancel());
        try {
            ClassicHttpResponse response = chain.proceed(request, scope);
            EntityUtils.consume(response.getEntity());
            response.setEntity(null);
            if (scope.clientContext.getAttribute(SENT) == null) {
                throw new IOException("The proxy has opened no tunnel to the receiver. The proxy answered HTTP "
                        + response.getCode() + ".");
            }
            return response;
        } catch (IOException | CancellationException e) {
            if (answered.isCompletedExceptionally()) {
                throw new SocketTimeoutException("The receiver has not answered in " + requestTimeout + " ms.");
            }
            throw e;
        } finally {
            answered.complete(true);
        }
    }
}
