package io.github.mssqlcdc.route;

import io.github.mssqlcdc.MssqlCdcConstants;
import io.github.mssqlcdc.change.Event;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.support.DefaultMessage;
import org.jspecify.annotations.Nullable;

/**
 * A message whose headers are made when they are asked for. Filling Camel's case-insensitive tree with all of them costs
 * about as much as reading the change, and most routes look at one or two.
 */
final class ChangeMessage extends DefaultMessage {

    /** The headers that a group has too: those of its last change. */
    private static final Map<String, Header> POSITION = new HashMap<>();

    /** The headers of a single change that a route cannot alter in place, and so can be made any number of times. */
    private static final Map<String, Header> SINGLE = new HashMap<>();

    private static final Map<String, Header> ALTERABLE = Map.of(
            MssqlCdcConstants.KEY, event -> event.change().key(),
            MssqlCdcConstants.PARTITION, event -> event.change().partition(),
            MssqlCdcConstants.BEFORE, event -> event.change().beforeRow(),
            MssqlCdcConstants.CHANGED_COLUMNS, event -> event.change().changedColumns());

    static {
        both(
                POSITION,
                MssqlCdcConstants.LSN,
                MssqlCdcConstants.CDC_LSN,
                event -> event.change().lsn());
        both(
                POSITION,
                MssqlCdcConstants.VERSION,
                MssqlCdcConstants.CDC_VERSION,
                event -> event.change().version());
        both(POSITION, MssqlCdcConstants.EVENT_ID, MssqlCdcConstants.CDC_EVENT_ID, Event::id);
        both(
                POSITION,
                MssqlCdcConstants.DATABASE,
                MssqlCdcConstants.CDC_DATABASE,
                event -> event.change().capture().database());
        POSITION.put(MssqlCdcConstants.SEQ_VAL, event -> event.change().seqVal());
        POSITION.put(MssqlCdcConstants.COMMIT_TIME, event -> event.change().commitTime());
        POSITION.put(
                MssqlCdcConstants.MESSAGE_TIMESTAMP,
                event -> event.change().commitTime().toEpochMilli());
        POSITION.put(MssqlCdcConstants.LAST_IN_TRANSACTION, Event::lastInTransaction);
        SINGLE.putAll(POSITION);
        both(
                SINGLE,
                MssqlCdcConstants.OPERATION,
                MssqlCdcConstants.CDC_OPERATION,
                event -> event.change().operation().name());
        both(
                SINGLE,
                MssqlCdcConstants.SCHEMA,
                MssqlCdcConstants.CDC_SCHEMA,
                event -> event.change().capture().table().schema());
        both(
                SINGLE,
                MssqlCdcConstants.TABLE,
                MssqlCdcConstants.CDC_TABLE,
                event -> event.change().capture().table().name());
        SINGLE.put(MssqlCdcConstants.CAPTURE_INSTANCE, event -> event.change().captureInstance());
        SINGLE.put(MssqlCdcConstants.COLUMNS, event -> event.change().capture().columns());
    }

    /** Adds a header, and the same as text under a name that JMS, HTTP and Kafka pass on. */
    private static void both(Map<String, Header> headers, String name, String textName, Header header) {
        headers.put(name, header);
        headers.put(textName, event -> Objects.toString(header.of(event), null));
    }

    private interface Header {
        @Nullable
        Object of(Event event);
    }

    private final Event event;
    private final boolean group;

    ChangeMessage(Exchange exchange, Event event, boolean group) {
        super(exchange);
        this.event = event;
        this.group = group;
    }

    private Map<String, Header> immutable() {
        return group ? POSITION : SINGLE;
    }

    @Override
    public @Nullable Object getHeader(String name) {
        if (!hasPopulatedHeaders()) {
            Header header = immutable().get(name);
            if (header != null) {
                return header.of(event);
            }
            if (!startsWith(name, "CamelM") && !startsWith(name, "cdc")) {
                return null;
            }
        }
        return super.getHeader(name);
    }

    @Override
    public <T> @Nullable T getHeader(String name, Class<T> type) {
        Object value = getHeader(name);
        if (value == null && !type.isPrimitive()) {
            return null;
        }
        return type.isInstance(value) ? type.cast(value) : super.getHeader(name, type);
    }

    @Override
    protected boolean isPopulateHeadersSupported() {
        return true;
    }

    @Override
    protected void populateInitialHeaders(Map<String, Object> headers) {
        immutable().forEach((name, header) -> put(headers, name, header.of(event)));
        if (!group) {
            ALTERABLE.forEach((name, header) -> put(headers, name, header.of(event)));
        }
    }

    private static void put(Map<String, Object> headers, String name, @Nullable Object value) {
        if (value != null) {
            headers.put(name, value);
        }
    }

    private static boolean startsWith(String name, String prefix) {
        return name.regionMatches(true, 0, prefix, 0, prefix.length());
    }

    /** Gives a part of a group the headers of its own change or, if that is not known, none of any change. */
    static void replaceHeaders(Message part, @Nullable Event event) {
        Map<String, Object> headers = part.getHeaders();
        for (Map<String, Header> kind : List.of(SINGLE, ALTERABLE)) {
            kind.forEach((name, header) -> {
                headers.remove(name);
                put(headers, name, event == null ? null : header.of(event));
            });
        }
    }
}
