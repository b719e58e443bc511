package io.github.mssqlcdc.route;

import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.support.processor.DelegateAsyncProcessor;

/** Lets a copy run on outside the promise, as a wireTap does. */
final class ReleasingProcessor extends DelegateAsyncProcessor {

    private ReleasingProcessor(Processor steps) {
        super(steps);
    }

    /** @param unitOfWork gives the copy its unit of work, and then runs the steps */
    static void install(DelegateAsyncProcessor unitOfWork) {
        if (!(unitOfWork.getProcessor() instanceof ReleasingProcessor)) {
            ReleasingProcessor releasing = new ReleasingProcessor(unitOfWork.getProcessor());
            if (unitOfWork.isStarted()) {
                releasing.start();
            }
            unitOfWork.setProcessor(releasing);
        }
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Copies of an Exchange can share its id.
    public boolean process(Exchange exchange, AsyncCallback callback) {
        Scope scope = Scope.of(exchange);
        if (scope != null && scope.tracked.exchange == exchange) {
            scope.tracked.release();
        }
        return super.process(exchange, callback);
    }
}
