package io.github.mssqlcdc;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.util.Set;
import java.util.function.Consumer;

/** Puts a test's code around the calls that the consumer makes to a data source or a repository. */
final class Faults {
    private static final Set<Class<?>> FOLLOWED = Set.of(Connection.class, PreparedStatement.class, ResultSet.class);

    private Faults() {}

    /** Tells the hook each method's name before the call, and that name with " returned" after it. */
    static <T> T around(Class<T> type, Object target, Consumer<String> hook) {
        return type.cast(Proxy.newProxyInstance(
                Faults.class.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    hook.accept(method.getName());
                    Object result;
                    try {
                        result = method.invoke(target, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                    hook.accept(method.getName() + " returned");
                    return FOLLOWED.contains(method.getReturnType())
                            ? around(method.getReturnType(), result, hook)
                            : result;
                }));
    }
}
