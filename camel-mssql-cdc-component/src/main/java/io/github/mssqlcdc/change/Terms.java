package io.github.mssqlcdc.change;

/**
 * Spells the options and operations that a {@link Wording} names. For example, a URI has {@code onGap=skip} where the
 * command line has {@code --on-gap skip}.
 */
public interface Terms {
    /** Spells options as in an endpoint's URI, and operations as in JMX. */
    Terms URI = new Terms() {
        @Override
        public String option(String name) {
            return name;
        }

        @Override
        public String setting(String name, String value) {
            return name + "=" + value;
        }

        @Override
        public String operation(String name) {
            return name;
        }
    };

    /** Spells an option. The argument is the option's name in the URI, such as excludeColumns. */
    String option(String name);

    /** Spells an option with its value, such as the option onGap with the value snapshot. */
    String setting(String name, String value);

    /** Spells an operation. The argument is the operation's name in JMX, such as snapshotAgain. */
    String operation(String name);
}
