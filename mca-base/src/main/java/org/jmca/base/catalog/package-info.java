/** Finds components for all the ranks of a container. Private; the only package that uses OSGi. */
package org.jmca.base.catalog;
