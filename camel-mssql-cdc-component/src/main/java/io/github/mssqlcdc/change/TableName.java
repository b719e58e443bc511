package io.github.mssqlcdc.change;

import java.util.regex.Pattern;

/** A table's schema and name, spelled as the server spells them. */
public record TableName(String schema, String name) {
    private static final Pattern PLAIN = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*");

    /** Puts an identifier in T-SQL's square brackets, and escapes any closing bracket in the identifier. */
    public static String quote(String identifier) {
        return "[" + identifier.replace("]", "]]") + "]";
    }

    public String quoted() {
        return quote(schema) + "." + quote(name);
    }

    /** Returns the name as you would write it in the URI, with square brackets only where they are needed. */
    @Override
    public String toString() {
        return readable(schema) + "." + readable(name);
    }

    private static String readable(String identifier) {
        return PLAIN.matcher(identifier).matches() ? identifier : quote(identifier);
    }
}
