      * INTACCR: accrues interest on each open account through the job date.
      *
      * Interest is simple, on a 365-day year, and is kept to five decimals
      * until INTCRED credits it. An overdrawn account earns nothing.
     FACCTOPEN  UF   E           K DISK

     D Today           S               D
     D Days            S              5P 0
     D Earned          S                   LIKE(ACACCR)
     D Accounts        S              7P 0
     D Message         S             52A

     C     *USA          MOVE      *DATE         Today
     C                   READ      ACCTOPEN
     C                   DOW       NOT %EOF(ACCTOPEN)
     C     Today         SUBDUR    ACLACR        Days:*DAYS
      * A second run for the same date finds nothing to do.
     C     Days          IFGT      0
     C                   EXSR      Accrue
     C                   ENDIF
     C                   READ      ACCTOPEN
     C                   ENDDO

     C                   EVAL      Message = 'INTACCR: ' + %CHAR(Accounts)
     C                                     + ' accounts accrued'
     C     Message       DSPLY
     C                   SETON                                        LR

     C     Accrue        BEGSR
     C     ACBAL         IFGT      0
     C                   EVAL(H)   Earned = ACBAL * ACRATE * Days / 36500
     C                   ADD       Earned        ACACCR
     C                   ENDIF
     C                   MOVE      Today         ACLACR
     C                   UPDATE    ACCTMSTR
     C                   ADD       1             Accounts
     C                   ENDSR
