package io.github.mssqlcdc.starter;

import io.github.mssqlcdc.MssqlCdcComponent;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.options.OptionValues;
import io.github.mssqlcdc.replica.MssqlCdcReplicaComponent;
import java.util.List;
import org.apache.camel.CamelContext;
import org.apache.camel.Component;
import org.apache.camel.spi.ComponentCustomizer;
import org.apache.camel.spi.PropertyConfigurer;
import org.apache.camel.spi.PropertyConfigurerGetter;
import org.springframework.boot.context.properties.bind.Binder;

/** Sets on the component the options that have a property, and no others. Its errors never quote a value. */
final class PropertyCustomizer implements ComponentCustomizer {
    private final Binder binder;
    private final List<Option> options;

    PropertyCustomizer(Binder binder, List<Option> options) {
        this.binder = binder;
        this.options = options;
    }

    @Override
    public boolean isEnabled(String name, Component target) {
        return target instanceof MssqlCdcComponent || target instanceof MssqlCdcReplicaComponent;
    }

    @Override
    public void configure(String name, Component target) {
        String component = target instanceof MssqlCdcComponent ? "mssql-cdc" : "mssql-cdc-replica";
        options.stream()
                .filter(option -> option.component().equals(component))
                .forEach(option -> option.valueIn(binder).ifPresent(text -> set(target, option, text)));
    }

    private static void set(Component target, Option option, String written) {
        CamelContext context = target.getCamelContext();
        PropertyConfigurer configurer = target.getComponentPropertyConfigurer();
        Class<?> type = ((PropertyConfigurerGetter) configurer).getOptionType(option.name(), false);
        String text = resolve(context, option, written);
        Object value = option.isBean() ? bean(context, option, type, text.strip()) : text;
        try {
            configurer.configure(context, target, option.name(), value, false);
        } catch (RuntimeException quotesTheValue) {
            throw refusal(
                    option,
                    switch (option.type()) {
                        case "boolean" -> "Write true or false.";
                        case "integer" -> "Write a whole number.";
                        // The two delays are the only texts that are parsed when they are set.
                        case "string" -> "Write a time such as 500ms or 5s.";
                        default ->
                            type.isEnum()
                                    ? "Use one of: " + OptionValues.spell((Enum<?>[]) type.getEnumConstants()) + "."
                                    : "Write a " + type.getSimpleName() + ".";
                    });
        }
    }

    private static String resolve(CamelContext context, Option option, String text) {
        // Camel refuses an opening pair of braces that is never closed, which a password may well hold.
        int open = text.indexOf("{{");
        if (open < 0 || text.indexOf("}}", open) < 0) {
            return text;
        }
        try {
            return context.resolvePropertyPlaceholders(text);
        } catch (RuntimeException quotesTheValue) {
            throw refusal(option, "The value holds a {{placeholder}} that Camel cannot resolve.");
        }
    }

    private static Object bean(CamelContext context, Option option, Class<?> type, String reference) {
        Object bean = reference.startsWith("#")
                ? context.getRegistry().lookupByName(reference.replaceFirst("^#(bean:)?", ""))
                : null;
        if (bean == null || !type.isInstance(bean)) {
            throw refusal(
                    option, "Write #name or #bean:name, with the name of a bean of type " + type.getSimpleName() + ".");
        }
        return bean;
    }

    private static SetupException refusal(Option option, String advice) {
        return new SetupException("The value of " + option.property() + " cannot be used. " + advice);
    }
}
