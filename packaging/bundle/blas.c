/* SciPy brings a second OpenBLAS, and spkgui reaches only these routines of it, through L-BFGS-B.
   They go to NumPy's, whose integers have 64 bits. */

#define WIDE(integer) &(long){*integer}

double scipy_ddot_64_(long *, double *, long *, double *, long *);
double scipy_ddot_(int *n, double *x, int *x_step, double *y, int *y_step) {
    return scipy_ddot_64_(WIDE(n), x, WIDE(x_step), y, WIDE(y_step));
}

double scipy_dnrm2_64_(long *, double *, long *);
double scipy_dnrm2_(int *n, double *x, int *step) {
    return scipy_dnrm2_64_(WIDE(n), x, WIDE(step));
}

void scipy_daxpy_64_(long *, double *, double *, long *, double *, long *);
void scipy_daxpy_(int *n, double *factor, double *x, int *x_step, double *y, int *y_step) {
    scipy_daxpy_64_(WIDE(n), factor, x, WIDE(x_step), y, WIDE(y_step));
}

void scipy_dcopy_64_(long *, double *, long *, double *, long *);
void scipy_dcopy_(int *n, double *x, int *x_step, double *y, int *y_step) {
    scipy_dcopy_64_(WIDE(n), x, WIDE(x_step), y, WIDE(y_step));
}

void scipy_dscal_64_(long *, double *, double *, long *);
void scipy_dscal_(int *n, double *factor, double *x, int *step) {
    scipy_dscal_64_(WIDE(n), factor, x, WIDE(step));
}

void scipy_dpotrf_64_(char *, long *, double *, long *, long *, long);
void scipy_dpotrf_(char *half, int *n, double *a, int *a_step, int *status) {
    long wide;
    scipy_dpotrf_64_(half, WIDE(n), a, WIDE(a_step), &wide, 1);
    *status = wide;
}

void scipy_dtrtrs_64_(char *, char *, char *, long *, long *, double *, long *, double *, long *, long *, long, long, long);
void scipy_dtrtrs_(char *half, char *transposed, char *diagonal, int *n, int *columns, double *a, int *a_step,
                   double *b, int *b_step, int *status) {
    long wide;
    scipy_dtrtrs_64_(half, transposed, diagonal, WIDE(n), WIDE(columns), a, WIDE(a_step), b, WIDE(b_step), &wide, 1, 1, 1);
    *status = wide;
}
