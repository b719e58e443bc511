package io.github.mssqlcdc.http;

import io.github.mssqlcdc.MssqlCdcConstants;
import java.util.Set;
import org.apache.camel.Exchange;
import org.apache.camel.LoggingLevel;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.http.base.HttpOperationFailedException;

/** Posts each change. One that is refused for good becomes a dead letter; any other failure holds up the stream. */
final class WebhookRoutes extends RouteBuilder {
    // Only answers about the change itself. A 401 or a 404 would be given to every change, and so would empty the
    // whole stream into the dead letters.
    private static final Set<Integer> REFUSED_FOR_GOOD = Set.of(400, 413, 422);

    @Override
    public void configure() {
        from("mssql-cdc:{{mssql.tables}}?bodyFormat=json")
                .routeId("webhook")
                .errorHandler(deadLetterChannel("direct:dead-letter"))
                // The failure goes back to the consumer, which redelivers with back-off and never gives up. The last
                // step is needed: a clause without steps of its own falls through to the dead letter channel.
                .onException(Throwable.class)
                .onWhen(exchange -> !isRefusedForGood(exchange))
                .handled(false)
                .logExhausted(false)
                .process(exchange -> log.warn("The POST failed with {}, and will be sent again.", failure(exchange)))
                .end()
                .setHeader("Idempotency-Key", header(MssqlCdcConstants.EVENT_ID))
                .setHeader(Exchange.HTTP_METHOD, constant("POST"))
                .setHeader(Exchange.CONTENT_TYPE, constant("application/json; charset=UTF-8"))
                .to("{{webhook.url}}");

        from("direct:dead-letter")
                .routeId("dead-letter")
                .errorHandler(noErrorHandler())
                .process(exchange -> exchange.getMessage().setHeader("Refused-Status", failure(exchange)))
                // Neither the change nor the answer, which may quote it, is logged.
                .log(LoggingLevel.WARN, "${header.Idempotency-Key} was refused with ${header.Refused-Status}")
                .to("{{dead.letter.url}}");
    }

    private static boolean isRefusedForGood(Exchange exchange) {
        HttpOperationFailedException answer = exchange.getException(HttpOperationFailedException.class);
        return answer != null && REFUSED_FOR_GOOD.contains(answer.getStatusCode());
    }

    /** The status alone if there was an answer: that exception quotes the URL, which may hold a token. */
    private static String failure(Exchange exchange) {
        Throwable caught = exchange.getProperty(Exchange.EXCEPTION_CAUGHT, Throwable.class);
        return caught instanceof HttpOperationFailedException answer
                ? String.valueOf(answer.getStatusCode())
                : String.valueOf(caught);
    }
}
