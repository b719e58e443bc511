package io.github.mssqlcdc.change;

import com.google.errorprone.annotations.CompileTimeConstant;
import io.github.mssqlcdc.support.Texts;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A message for a person, which gives a cause and its remedy. The names of options and operations are kept separate
 * from the other text. A URI and the command line can then spell these names in their own {@link Terms}.
 *
 * @param parts the pieces of the message, in reading order
 */
public record Wording(List<Part> parts) implements Serializable {
    /** The empty message. */
    public static final Wording EMPTY = new Wording(List.of());

    private static final Pattern TERM = Pattern.compile("%s|\\{([^}]*)}");
    private static final Pattern ARGUMENT = Pattern.compile("%s");
    private static final String ONLY_IN_URI = "URI:";

    /** A piece of the wording. */
    public sealed interface Part extends Serializable {
        String in(Terms terms);
    }

    private record Words(String text) implements Part {
        @Override
        public String in(Terms terms) {
            return text;
        }
    }

    private record Option(String name, @Nullable String value) implements Part {
        @Override
        public String in(Terms terms) {
            return value == null ? terms.option(name) : terms.setting(name, value);
        }
    }

    private record OperationName(String name) implements Part {
        @Override
        public String in(Terms terms) {
            return terms.operation(name);
        }
    }

    private record OnlyInUri(String text) implements Part {
        @Override
        public String in(Terms terms) {
            return terms.equals(Terms.URI) ? text : "";
        }
    }

    /** Copies the list. */
    public Wording {
        parts = List.copyOf(parts);
    }

    /** Makes a message whose text is shown unchanged. */
    public static Wording plain(String text) {
        return new Wording(List.of(new Words(text)));
    }

    /**
     * Fills a template. Each {@code %s} takes the next argument, which stays text unless it is a Wording. In braces stands an option such as
     * <code>{onGap}</code>, a setting such as <code>{onGap=skip}</code>, an operation such as <code>{passGap()}</code>, or advice that only a
     * URI needs, after <code>URI:</code>.
     */
    public static Wording of(@CompileTimeConstant String template, @Nullable Object... arguments) {
        Iterator<@Nullable Object> next = Arrays.asList(arguments).iterator();
        List<Part> parts = new ArrayList<>();
        Matcher term = TERM.matcher(template);
        int end = 0;
        for (; term.find(); end = term.end()) {
            parts.add(new Words(template.substring(end, term.start())));
            if (term.group(1) != null) {
                parts.add(term(term.group(1), next));
            } else {
                Object argument = next.next();
                parts.addAll((argument instanceof Wording inner ? inner : plain(String.valueOf(argument))).parts);
            }
        }
        parts.add(new Words(template.substring(end)));
        return new Wording(parts);
    }

    private static Part term(String text, Iterator<@Nullable Object> arguments) {
        Function<String, String> fill = piece ->
                ARGUMENT.matcher(piece).replaceAll(found -> Matcher.quoteReplacement(String.valueOf(arguments.next())));
        if (text.startsWith(ONLY_IN_URI)) {
            return new OnlyInUri(fill.apply(text.substring(ONLY_IN_URI.length())));
        }
        if (text.endsWith("()")) {
            return new OperationName(fill.apply(text.substring(0, text.length() - 2)));
        }
        String[] sides = text.split("=", 2);
        return new Option(fill.apply(sides[0]), sides.length == 1 ? null : fill.apply(sides[1]));
    }

    /**
     * Returns the message of an exception. If the exception comes from this component, the names of options stay
     * separate from the other text.
     */
    public static Wording messageOf(Throwable failure) {
        return failure instanceof ExplainedException explained
                ? explained.wording()
                : plain(String.valueOf(failure.getMessage()));
    }

    /** Joins the items, with a separator between them. */
    public static Wording join(String separator, Collection<Wording> items) {
        return items.stream()
                .reduce((all, item) -> of("%s%s%s", all, separator, item))
                .orElse(EMPTY);
    }

    /**
     * Lists the first few items, each on a line that starts with a dash. The list ends with the number of remaining
     * items.
     */
    public static Wording list(Collection<Wording> items) {
        return of("\n- %s", join("\n- ", Texts.firstFew(items, Wording::plain)));
    }

    /** The text, with options and operations spelled in these terms. */
    public String in(Terms terms) {
        return parts.stream().map(part -> part.in(terms)).collect(Collectors.joining());
    }

    /** The text as the author of a route reads it. */
    @Override
    public String toString() {
        return in(Terms.URI);
    }
}
