package io.github.mssqlcdc.testkit.types;

import io.github.mssqlcdc.testkit.error.SqlError;
import java.nio.charset.Charset;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A collation of code page 1252, of which only case sensitivity is modelled. */
public record Collation(String name, boolean caseSensitive) {
    public static final Collation DEFAULT = new Collation("SQL_Latin1_General_CP1_CI_AS", false);
    public static final Charset CODE_PAGE = Charset.forName("windows-1252");

    private static final Pattern SUPPORTED = Pattern.compile(
            "(?i)(?:SQL_Latin1_General_CP1|Latin1_General(?:_100)?|Greek)_(?:(CI_AS)|CS_AS|BIN2?)(?:_SC)?");

    public static Collation named(String name) {
        Matcher matcher = SUPPORTED.matcher(name);
        if (!matcher.matches()) {
            throw SqlError.unsupported("the collation " + name);
        }
        return new Collation(name, matcher.group(1) == null);
    }

    /** A form of an identifier that is equal for the identifiers that this collation finds equal. */
    public String key(String identifier) {
        return caseSensitive ? identifier : identifier.toLowerCase(Locale.ROOT);
    }

    public boolean same(String left, String right) {
        return caseSensitive ? left.equals(right) : left.equalsIgnoreCase(right);
    }

    public int codePage() {
        return name.regionMatches(true, 0, "Greek", 0, 5) ? 1253 : 1252;
    }

    public Charset charset() {
        return codePage() == 1252 ? CODE_PAGE : Charset.forName("windows-" + codePage());
    }
}
