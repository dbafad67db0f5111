/** The table of peers, the route to each, and the choice of a transport for it. */
package org.jmca.runtime.route;
