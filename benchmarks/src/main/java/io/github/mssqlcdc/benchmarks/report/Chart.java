package io.github.mssqlcdc.benchmarks.report;

import io.github.mssqlcdc.benchmarks.server.Server;
import java.util.List;
import java.util.Locale;

/** A bar chart of the rates on the main backlog. */
public final class Chart {
    private record Bar(String name, String label, String colour) {}

    private static final List<Bar> BARS = List.of(
            new Bar("bare", "bare JDBC loop", "#9aa5b1"),
            new Bar("ours", "mssql-cdc", "#1f6feb"),
            new Bar("json", "mssql-cdc, as JSON", "#1f6feb"),
            new Bar("debezium-tuned", "camel-debezium, tuned", "#9aa5b1"),
            new Bar("debezium-defaults", "camel-debezium, defaults", "#9aa5b1"));
    private static final int TOP = 44;
    private static final int PITCH = 32;
    private static final int LEFT = 190;
    private static final int LONGEST = 420;

    private Chart() {}

    public static String of(Results results) {
        List<Bar> bars = BARS.stream()
                .filter(bar -> results.samples().containsKey(bar.name()))
                .toList();
        double fastest =
                bars.stream().mapToDouble(bar -> results.rate(bar.name())).max().orElse(1);
        StringBuilder svg = new StringBuilder(String.format(
                Locale.ROOT,
                """
                <svg xmlns="http://www.w3.org/2000/svg" width="700" height="%d" font-family="sans-serif" font-size="14">
                <rect width="100%%" height="100%%" fill="white"/>
                <text x="12" y="26" font-weight="bold">Changes per second, from %s</text>
                """,
                TOP + PITCH * bars.size() + 4,
                Server.isSimulated() ? "the simulator" : "SQL Server"));
        int y = TOP;
        for (Bar bar : bars) {
            double rate = results.rate(bar.name());
            long width = Math.round(LONGEST * rate / fastest);
            svg.append(String.format(
                    Locale.ROOT,
                    """
                    <text x="%d" y="%d" text-anchor="end">%s</text>
                    <rect x="%d" y="%d" width="%d" height="22" fill="%s"/>
                    <text x="%d" y="%d">%,.0f</text>
                    """,
                    LEFT - 8,
                    y + 16,
                    bar.label(),
                    LEFT,
                    y,
                    width,
                    bar.colour(),
                    LEFT + width + 8,
                    y + 16,
                    rate));
            y += PITCH;
        }
        return svg + "</svg>\n";
    }
}
