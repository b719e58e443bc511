package io.github.mssqlcdc.kamelets;

import io.github.mssqlcdc.MssqlCdcConstants;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.camel.AsyncCallback;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePattern;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.support.DefaultExchange;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.processor.DelegateAsyncProcessor;
import org.apache.camel.util.ObjectHelper;
import org.jspecify.annotations.Nullable;

/**
 * Runs a sink's steps on an Exchange of their own, whose body is the {@link Envelopes}. So no header of the caller's reaches the
 * receiver, the caller's message stays as it was, and all that comes back is a failure.
 */
public final class SinkCall extends NoErrorHandler {
    @Override
    public Processor wrap(Route route, Processor steps) {
        CamelContext context = route.getCamelContext();
        return new DelegateAsyncProcessor(
                PluginHelper.getInternalProcessorFactory(context).addUnitOfWorkProcessorAdvice(context, steps, route)) {
            @Override
            public boolean process(Exchange caller, AsyncCallback callback) {
                Envelopes input = input(caller);
                if (input == null || input.changes().isEmpty()) {
                    callback.done(true);
                    return true;
                }
                Exchange own = new DefaultExchange(context, ExchangePattern.InOnly);
                own.getMessage().setBody(input);
                return processor.process(own, sync -> {
                    if (own.getException() != null) {
                        handBack(caller, input, own.getException());
                    }
                    callback.done(sync);
                });
            }
        };
    }

    private static @Nullable Envelopes input(Exchange caller) {
        try {
            return Envelopes.of(caller);
        } catch (RuntimeException e) {
            caller.setException(e);
            return null;
        }
    }

    private static void handBack(Exchange caller, Envelopes input, Exception failure) {
        if (failure instanceof ChangeRefusedException) {
            caller.setException(failure);
        } else if (caller.getContext().isStopping()
                && caller.getMessage().getHeader(MssqlCdcConstants.EVENT_ID) != null) {
            // Our source sends a rolled-back change again after its restart. An exception would make a dead letter.
            caller.setRollbackOnly(true);
        } else {
            caller.setException(failure instanceof IOException ? failure : withoutMessages(input, failure));
        }
    }

    /** A broker may quote the message, and so the key. */
    private static IOException withoutMessages(Envelopes input, Exception failure) {
        UncheckedIOException connecting = ObjectHelper.getException(UncheckedIOException.class, failure);
        if (connecting != null) {
            return Objects.requireNonNull(connecting.getCause());
        }
        List<String> kinds = new ArrayList<>();
        ObjectHelper.createExceptionIterable(failure)
                .forEach(cause -> kinds.add(cause.getClass().getName()));
        return new IOException(
                "The sink did not take " + input.idempotencyKey() + ": " + String.join(", ", kinds) + ".");
    }
}
