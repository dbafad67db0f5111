/** Finds what users have set, and holds one rank's parameters. Private to this bundle. */
package org.jmca.base.param;
