package io.github.mssqlcdc.kamelets;

import org.apache.camel.LoggingLevel;
import org.apache.camel.NamedNode;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.RuntimeCamelException;
import org.apache.camel.builder.DefaultErrorHandlerBuilder;
import org.apache.camel.model.ModelCamelContext;
import org.apache.camel.spi.Policy;
import org.apache.camel.support.processor.DelegateAsyncProcessor;

/** Camel's error handler around some steps, with the Kamelet's retries. A Kamelet cannot declare one in YAML. */
public final class Redelivery implements Policy {
    private static final int LONGEST_DELAY_MILLIS = 30_000;

    private final DefaultErrorHandlerBuilder handler = new DefaultErrorHandlerBuilder();

    /** Reads retries and retryDelay. */
    public Redelivery(KameletProperties properties) {
        Options options = properties.read();
        handler.maximumRedeliveries(options.number("retries", 0, 1_000_000))
                .redeliveryDelay(options.number("retryDelay", 1, LONGEST_DELAY_MILLIS))
                .useExponentialBackOff()
                .backOffMultiplier(2)
                .maximumRedeliveryDelay(LONGEST_DELAY_MILLIS)
                .retryAttemptedLogLevel(LoggingLevel.WARN)
                .retryAttemptedLogInterval(10)
                .logExhausted(false);
        handler.getRedeliveryPolicy().setAllowRedeliveryWhileStopping("false");
    }

    @Override
    public void beforeWrap(Route route, NamedNode definition) {
        // The steps inside are tried again as a whole, so none needs a handler of its own.
    }

    @Override
    public Processor wrap(Route route, Processor steps) {
        try {
            return new DelegateAsyncProcessor(((ModelCamelContext) route.getCamelContext())
                    .getModelReifierFactory()
                    .createErrorHandler(route, handler, steps));
        } catch (Exception e) {
            throw RuntimeCamelException.wrapRuntimeException(e);
        }
    }
}
