/** Internal. Sends changes through a Camel route, and finds out when the route has finished with them. */
@NullMarked
package io.github.mssqlcdc.route;

import org.jspecify.annotations.NullMarked;
