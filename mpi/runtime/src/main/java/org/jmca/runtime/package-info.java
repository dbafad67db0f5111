/** One rank, as the API facades use it. Programs and components do not. */
package org.jmca.runtime;
