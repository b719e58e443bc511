package io.github.mssqlcdc;

import java.util.concurrent.TimeUnit;
import org.apache.camel.CamelContext;
import org.apache.camel.spi.PropertyConfigurer;
import org.apache.camel.spi.PropertyConfigurerGetter;

/** The component's generated configurer, but for the two delays, which it reads as the endpoint does. */
record DelayConfigurer(PropertyConfigurer generated) implements PropertyConfigurer, PropertyConfigurerGetter {
    @Override
    public boolean configure(CamelContext context, Object target, String name, Object value, boolean ignoreCase) {
        Object read = value instanceof String text && name.matches("(?i)(initial-?)?delay")
                ? Durations.parse(name, text, TimeUnit.MILLISECONDS).toMillis()
                : value;
        return generated.configure(context, target, name, read, ignoreCase);
    }

    @Override
    public Class<?> getOptionType(String name, boolean ignoreCase) {
        return ((PropertyConfigurerGetter) generated).getOptionType(name, ignoreCase);
    }

    @Override
    public String[] getAutowiredNames() {
        return ((PropertyConfigurerGetter) generated).getAutowiredNames();
    }

    @Override
    public Object getOptionValue(Object target, String name, boolean ignoreCase) {
        return ((PropertyConfigurerGetter) generated).getOptionValue(target, name, ignoreCase);
    }
}
