UPDATE shops SET visits = CASE WHEN name = 'South' THEN visits + 2 ELSE visits + 1 END;
