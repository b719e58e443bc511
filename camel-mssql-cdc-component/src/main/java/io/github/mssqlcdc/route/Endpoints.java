package io.github.mssqlcdc.route;

import java.lang.reflect.Method;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.camel.DelegateEndpoint;
import org.apache.camel.Endpoint;
import org.apache.camel.spi.InterceptSendToEndpoint;
import org.apache.camel.support.ObjectHelper;
import org.jspecify.annotations.Nullable;

/**
 * What kind of endpoint a route sends to. It goes by the endpoint's options, because their components need not be on the
 * classpath, and can be registered under any name.
 */
final class Endpoints {
    private static final ClassValue<Map<String, Method>> GETTERS = new ClassValue<>() {
        @Override
        protected Map<String, Method> computeValue(Class<?> type) {
            return Stream.of(type.getMethods())
                    .filter(method -> method.getParameterCount() == 0)
                    .collect(Collectors.toMap(Method::getName, method -> method, (one, other) -> one));
        }
    };

    private Endpoints() {}

    /** The endpoint behind ref: and interceptSendToEndpoint. */
    static Endpoint unwrap(Endpoint endpoint) {
        if (endpoint instanceof InterceptSendToEndpoint intercepted) {
            return unwrap(intercepted.getOriginalEndpoint());
        }
        return endpoint instanceof DelegateEndpoint delegate ? unwrap(delegate.getEndpoint()) : endpoint;
    }

    static boolean has(Endpoint endpoint, String getter) {
        return GETTERS.get(unwrap(endpoint).getClass()).containsKey(getter);
    }

    /** Null if the endpoint has no such option. */
    static @Nullable Object option(Endpoint endpoint, String getter) {
        return get(unwrap(endpoint), getter);
    }

    static @Nullable Object get(Object target, String getter) {
        Method method = GETTERS.get(target.getClass()).get(getter);
        return method == null ? null : ObjectHelper.invokeMethod(method, target);
    }

    /** seda:, stub: and disruptor:. */
    static boolean isQueue(Endpoint endpoint) {
        return has(endpoint, "getWaitForTaskToComplete");
    }

    static boolean isJms(Endpoint endpoint) {
        return has(endpoint, "getJmsKeyFormatStrategy");
    }

    static boolean isKamelet(Endpoint endpoint) {
        return has(endpoint, "getKameletProperties");
    }

    /** Whether it leads to another route of this JVM. */
    static boolean isInMemory(Endpoint endpoint) {
        return isQueue(endpoint) || has(endpoint, "isFailIfNoConsumers");
    }

    /** Equal for the producer and the consumer of an in-memory endpoint, such as seda:orders. */
    static String address(Endpoint endpoint) {
        return isKamelet(endpoint)
                ? "kamelet:" + option(endpoint, "getRouteId")
                : unwrap(endpoint).getEndpointBaseUri().replaceFirst("://", ":");
    }
}
